//! A plain tree of XML elements, for poms and for the configuration of plugins.
//! Texts are trimmed, as Maven trims them.

#[derive(Clone, Debug, Default)]
pub struct Element {
    pub name: String,
    pub text: String,
    pub children: Vec<Element>,
}

impl Element {
    pub fn parse(text: &str) -> Result<Self, roxmltree::Error> {
        let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
        Ok(Self::of(roxmltree::Document::parse_with_options(text, options)?.root_element()))
    }

    fn of(node: roxmltree::Node) -> Self {
        let text: String = node
            .children()
            .filter(|child| child.is_text())
            .filter_map(|child| child.text())
            .collect();
        Self {
            name: node.tag_name().name().to_owned(),
            text: text.trim().to_owned(),
            children: node.children().filter(|child| child.is_element()).map(Self::of).collect(),
        }
    }

    /// The first element along a path of names, such as `build/plugins`.
    pub fn child(&self, path: &str) -> Option<&Self> {
        path.split('/').try_fold(self, |element, name| {
            element.children.iter().find(|child| child.name == name)
        })
    }

    /// The text at a path, unless it is empty.
    pub fn value(&self, path: &str) -> Option<&str> {
        self.child(path).map(|child| child.text.as_str()).filter(|text| !text.is_empty())
    }

    /// The children of the element at a path, whatever their names.
    pub fn items(&self, path: &str) -> &[Self] {
        self.child(path).map_or(&[], |list| &list.children)
    }

    /// The texts of those children, without empty ones.
    pub fn texts(&self, path: &str) -> Vec<&str> {
        self.items(path)
            .iter()
            .map(|item| item.text.as_str())
            .filter(|text| !text.is_empty())
            .collect()
    }
}
